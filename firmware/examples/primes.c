// A program to run from hybrid memory: it sieves the primes, finds the widest gap between two, and
// counts the ways to write some even numbers as the sum of two of them.
#include <stdbool.h>
#include <stdio.h>

#ifndef LIMIT
#define LIMIT 30000
#endif

static bool composite[LIMIT];
static int primes[LIMIT / 4];

int main(void) {
    int count = 0, widest = 1;
    for (int n = 2; n < LIMIT; ++n) {
        if (composite[n]) continue;
        primes[count++] = n;
        if (count > 1 && n - primes[count - 2] > primes[widest] - primes[widest - 1]) {
            widest = count - 1;
        }
        for (int multiple = 2 * n; multiple < LIMIT; multiple += n) composite[multiple] = true;
    }
    printf("%d primes below %d; the widest gap is from %d to %d\n", count, LIMIT,
           primes[widest - 1], primes[widest]);

    for (int even = LIMIT - 6; even <= LIMIT; even += 2) {
        int ways = 0;
        for (int n = 0; 2 * primes[n] <= even; ++n) ways += !composite[even - primes[n]];
        printf("%d is the sum of two primes in %d ways\n", even, ways);
    }
    return 0;
}
