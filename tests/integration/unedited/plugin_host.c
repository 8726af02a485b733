/* Loads, calls and unloads each library that it is given. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char** words) {
    int total = 0;
    for (int i = 1; i < count; ++i) {
        void* const library = dlopen(words[i], RTLD_NOW);
        if (!library) {
            return 1;
        }
        total = ((int (*)(int))dlsym(library, "start"))(total);
        dlclose(library);
    }
    printf("%d\n", total);
    return 0;
}
