package main

import (
	"math/rand"
	"os"
	"runtime"
	"runtime/pprof"
)

type layer func(depth int, chance *rand.Rand)

var (
	layers []layer
	kept   []byte
)

// Each type argument of another size gives a function of its own.
//
//go:noinline
func descend[T any](depth int, chance *rand.Rand) {
	if depth == 0 {
		kept = make([]byte, 64)
		return
	}
	layers[chance.Intn(len(layers))](depth-1, chance)
}

func addLayers[T any]() {
	layers = append(layers, descend[[1]T], descend[[2]T], descend[[3]T], descend[[4]T], descend[[5]T], descend[[6]T])
}

// 300,000 allocations, each under 15 to 29 frames that are chosen at random.
func writeLarge(path string) {
	runtime.MemProfileRate = 1
	for _, add := range []func(){addLayers[int8], addLayers[int16], addLayers[int32], addLayers[int64], addLayers[string]} {
		add()
	}
	chance := rand.New(rand.NewSource(1))
	for i := 0; i < 300_000; i++ {
		layers[0](14+chance.Intn(15), chance)
	}
	runtime.GC()
	file, err := os.Create(path)
	if err == nil {
		err = pprof.Lookup("allocs").WriteTo(file, 0)
	}
	if err != nil {
		panic(err)
	}
}
