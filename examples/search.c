// A program: binary search is right for every key, stays inside its array, and ends.
//
//@ property finds: [main] (key = 13 -> found = 5)
//@ property ends: AF done
#define SIZE 8

int table[SIZE] = {1, 2, 3, 5, 8, 13, 21, 34};

static int search(int key) {
  int low = 0, high = SIZE - 1;
  while (low <= high) {
    int middle = low + (high - low) / 2;
    if (table[middle] == key) return middle;
    if (table[middle] < key) low = middle + 1;
    else high = middle - 1;
  }
  return -1;
}

int main(void) {
  int key = __VERIFIER_nondet_int();
  int found = search(key);
  for (int i = 0; i < SIZE; i++) assert((table[i] == key) == (i == found));
  return 0;
}
