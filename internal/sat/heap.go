package sat

// An activityHeap yields first the variable that took most part in recent conflicts.
type activityHeap struct {
	activity  []float64
	increment float64
	heap      []int32
	places    []int32 // in the heap, or -1
}

func (h *activityHeap) grow() {
	h.activity, h.places = append(h.activity, 0), append(h.places, -1)
}

// fill makes some variables the heap's only ones.
func (h *activityHeap) fill(variables []int32) {
	for _, v := range h.heap {
		h.places[v] = -1
	}
	h.heap = h.heap[:0]
	for _, v := range variables {
		h.insert(int(v))
	}
}

func (h *activityHeap) put(place int, v int32) { h.heap[place], h.places[v] = v, int32(place) }

func (h *activityHeap) raise(place int) {
	v := h.heap[place]
	for ; place > 0 && h.activity[h.heap[(place-1)/2]] < h.activity[v]; place = (place - 1) / 2 {
		h.put(place, h.heap[(place-1)/2])
	}
	h.put(place, v)
}

func (h *activityHeap) insert(v int) {
	if h.places[v] < 0 {
		h.heap = append(h.heap, int32(v))
		h.raise(len(h.heap) - 1)
	}
}

func (h *activityHeap) pop() (v int, ok bool) {
	if len(h.heap) == 0 {
		return 0, false
	}
	top, last := h.heap[0], h.heap[len(h.heap)-1]
	h.heap = h.heap[:len(h.heap)-1]
	place := 0
	for child := 1; child < len(h.heap); place, child = child, 2*child+1 {
		if child+1 < len(h.heap) && h.activity[h.heap[child+1]] > h.activity[h.heap[child]] {
			child++
		}
		if h.activity[h.heap[child]] <= h.activity[last] {
			break
		}
		h.put(place, h.heap[child])
	}
	if len(h.heap) > 0 {
		h.put(place, last)
	}
	h.places[top] = -1
	return int(top), true
}

func (h *activityHeap) bump(v int) {
	if h.activity[v] += h.increment; h.places[v] >= 0 {
		h.raise(int(h.places[v]))
	}
}

func (h *activityHeap) decay() {
	const ceiling = 1e100
	if h.increment /= 0.95; h.increment > ceiling {
		for v := range h.activity {
			h.activity[v] /= ceiling
		}
		h.increment /= ceiling
	}
}
