#pragma once

long count_solutions(int size);
