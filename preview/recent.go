package preview

import (
	"container/list"
	"sync"

	"spritekiln/budget/size"
)

// recent keeps the values used last, up to a limit on their bytes.
type recent[K comparable, V any] struct {
	mu          sync.Mutex
	limit, held size.DecodedBytes
	order       list.List // of kept, newest first
	places      map[K]*list.Element
}

type kept[K comparable, V any] struct {
	key   K
	value V
	cost  size.DecodedBytes
}

func newRecent[K comparable, V any](limit size.DecodedBytes) *recent[K, V] {
	return &recent[K, V]{limit: limit, places: map[K]*list.Element{}}
}

func (r *recent[K, V]) get(key K) (value V, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	place, ok := r.places[key]
	if !ok {
		return value, false
	}
	r.order.MoveToFront(place)
	return place.Value.(kept[K, V]).value, true
}

func (r *recent[K, V]) put(key K, value V, cost size.DecodedBytes) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.places[key] != nil || cost > r.limit {
		return
	}
	r.places[key] = r.order.PushFront(kept[K, V]{key, value, cost})
	r.held += cost
	for r.held > r.limit {
		oldest := r.order.Remove(r.order.Back()).(kept[K, V])
		delete(r.places, oldest.key)
		r.held -= oldest.cost
	}
}
