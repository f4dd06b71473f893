// The headers and the namespace that LeetCode supplies to a solution.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <bitset>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <thread>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <unistd.h>

using namespace std;

// Everything that the driver needs is defined here, before the solution's macros, such as `#define int long long`.
namespace queens_driver {

// It is copied before the solution's static initialisers can print.
inline FILE *const output = [] {
    FILE *copy = fdopen(dup(STDOUT_FILENO), "w");
#ifdef _WIN32
    const char *null_device = "NUL";
#else
    const char *null_device = "/dev/null";
#endif
    if (!copy || !freopen(null_device, "w", stdout)) abort();
    return copy;
}();

template <class Value> void write_json(const Value &value) {
    if constexpr (is_same_v<Value, char>) {
        write_json(string(1, value));
    } else if constexpr (is_same_v<Value, string>) {
        fputc('"', output);
        for (char symbol : value) {
            fputc(symbol < ' ' || symbol > '~' || symbol == '"' || symbol == '\\' ? '?' : symbol, output);
        }
        fputc('"', output);
    } else if constexpr (is_same_v<Value, bool>) {
        fputs(value ? "true" : "false", output);
    } else if constexpr (is_arithmetic_v<Value>) {
        fputs(to_string(value).c_str(), output);
    } else if constexpr (requires { value.begin(); }) {
        const char *separator = "";
        fputc('[', output);
        for (const auto &item : value) {
            fputs(exchange(separator, ","), output);
            write_json(item);
        }
        fputc(']', output);
    } else {
        fputs("{}", output);
    }
}

using Integer = int;

// Calls `solve` once for each size in `arguments`, and prints the last result as JSON.
template <class Solve> int run(int argument_count, char **arguments, Solve solve) {
    for (int index = 1; index + 1 < argument_count; index++) solve(atoi(arguments[index]));
    write_json(solve(atoi(arguments[argument_count - 1])));
    return fclose(output) != 0;
}

} // namespace queens_driver
