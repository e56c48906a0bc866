// A service with net/http/pprof, which prints its address. With -large FILE it writes a large profile instead.
package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	_ "net/http/pprof"
	"runtime"
	"runtime/pprof"
	"sync"
	"time"

	"example.com/acme/buf"
)

var (
	steps = flag.Int("steps", 200_000, "of each checksum")
	pages = flag.Int("pages", 40, "to keep")
	large = flag.String("large", "", "the file for an allocation profile with many different stacks")
	stock sync.Mutex
	sink  uint64
)

func reserve() {
	stock.Lock()
	defer stock.Unlock()
	time.Sleep(4 * time.Millisecond)
}

func serve(orders chan<- int) {
	var cache buf.Ring[[]byte]
	for order := 0; ; order++ {
		pprof.Do(context.Background(), pprof.Labels("span", "checkout"), func(context.Context) { sink += buf.Sum(*steps) })
		pprof.Do(context.Background(), pprof.Labels("span", "browse"), func(context.Context) { sink += buf.Scan(2_000_000) })
		cache.Push(buf.Page(), *pages)
		reserve()
		orders <- order
		if order%20 == 0 {
			runtime.GC() // the heap profiles lag until one ends
		}
	}
}

func main() {
	if flag.Parse(); *large != "" {
		writeLarge(*large)
		return
	}
	runtime.SetMutexProfileFraction(1)
	runtime.SetBlockProfileRate(1)
	orders := make(chan int)
	go serve(orders)
	for i := 0; i < 3; i++ {
		go func() {
			for range orders {
				reserve()
			}
		}()
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Println(listener.Addr())
	panic(http.Serve(listener, nil))
}
