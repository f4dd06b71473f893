// Usage: driver SIZE...
// The compiler's command line includes prelude.hpp and the solution before this file.
#undef main

queens_driver::Integer main(queens_driver::Integer queens_count, char **queens_arguments) {
    return queens_driver::run(queens_count, queens_arguments, [](queens_driver::Integer queens_size) {
        return std::make_unique<Solution>()->QUEENS_FUNCTION(queens_size);
    });
}
