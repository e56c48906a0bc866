// Package buf is the work of the test service.
package buf

// mix is small enough to be inlined.
func mix(sum uint64) uint64 { return sum*31 + sum>>7 }

//go:noinline
func Sum(steps int) (sum uint64) {
	for i := 0; i < steps; i++ {
		sum = mix(sum + 1)
	}
	return sum
}

type Ring[T any] struct{ items []T }

//go:noinline
func (r *Ring[T]) Push(item T, limit int) {
	if r.items = append(r.items, item); len(r.items) > limit {
		r.items = append([]T(nil), r.items[1:]...)
	}
}

//go:noinline
func Page() []byte { return make([]byte, 256<<10) }

//go:noinline
func Scan(steps int) (found uint64) {
	for i := 0; i < steps; i++ {
		found = found*41 + found>>3 + 1
	}
	return found
}
