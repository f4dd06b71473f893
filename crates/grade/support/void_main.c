/* Gives a program with `void main` the exit status 0. The command line renames that function. */
#undef main

void queens_void_main(int argument_count, char **arguments);

int main(int argument_count, char **arguments) {
    queens_void_main(argument_count, arguments);
    return 0;
}
