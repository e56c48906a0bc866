#!/bin/sh
exec wrk --latency -t 1 -c 8 -d "$2" "http://127.0.0.1:$1/order"
