scenarios:
  orders:
    services:
      shop:
        start: java -Xmx256m -jar target/shop.jar $JMHWHY_PORT
        ready: curl -sf 127.0.0.1:$JMHWHY_PORT/health
        metrics: http://127.0.0.1:$JMHWHY_PORT/metrics
    load: ./drive.sh $JMHWHY_PORT $JMHWHY_SECONDS
    warmup: 2s
    measure: 3s
