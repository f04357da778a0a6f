// Exits with 9 + 14 + 19 = 42.
int numbers[] = {9, 14, 19};

__attribute__((noinline)) int sum(const int *next, int count) {
  int total = 0;
  do
    total += *next++;
  while (--count);
  return total;
}

int main(void) { return sum(numbers, 3); }
