/* Built twice, with two names of the same length for WORK, so that both get the same address. */

static int WORK(int x) {
    return x + 1;
}

int start(int x) {
    return WORK(x);
}
