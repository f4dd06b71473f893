// Gives a program with `void main` the exit status 0. The command line renames that function, which
// replaces one of these two weak definitions.
#undef main

__attribute__((weak)) void queens_void_main() {}
__attribute__((weak)) void queens_void_main(int, char **) { queens_void_main(); }

int main(int argument_count, char **arguments) {
    queens_void_main(argument_count, arguments);
    return 0;
}
