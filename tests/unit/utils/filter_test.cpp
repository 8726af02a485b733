#include "tests/support/catch.hpp"
#include "utils/base/filter_file.hpp"

using namespace stepprof;

namespace {

Filter filter_of(std::string_view text) {
    Filter filter;
    (has_tau_lists(text) ? add_tau_rules : add_toml_rules)(text, filter);
    return filter;
}

} // namespace

TEST_CASE("a pattern matches a whole text") {
    CHECK(matches_pattern("dot", "dot"));
    CHECK_FALSE(matches_pattern("dot", "dot_product"));
    CHECK(matches_pattern("*a*b?", "xaxbxbz"));
    CHECK_FALSE(matches_pattern("a*b", "abc"));
    CHECK(matches_pattern(literal_pattern("f(int*, ?\\)"), "f(int*, ?\\)"));
    CHECK_FALSE(matches_pattern(literal_pattern("f(int*)"), "f(int**)"));
}

TEST_CASE("a name chooses a function with or without its signature and template arguments") {
    const std::string name = "double grid::Field<3>::at<int>(int, int) const";
    for (const char* pattern :
         {"grid::Field::at", "grid::Field<3>::at<int>", "*::at", "grid::*", "double grid*const"}) {
        Filter filter;
        filter.add("exclude-name", pattern);
        CHECK_FALSE(filter.keeps(name, ""));
        CHECK(filter.keeps("at_exit()", ""));
    }
}

TEST_CASE("exclusion wins and lists to include leave other categories alone") {
    const Filter filter = filter_of(R"(
        ranks = [0, "4-5"]
        steps = "10:20"
        window = "1s:"
        [include]
        file = ["solver/", "main.c"]
        [exclude]
        name = "dot"
        category = ["mpi-local"])");
    CHECK(filter.keeps("norm", "/src/solver/deep/blas.c"));
    CHECK(filter.keeps("main", "/src/main.c"));
    CHECK_FALSE(filter.keeps("main", "/src/domain.c"));
    CHECK_FALSE(filter.keeps("dot", "/src/solver/blas.c"));
    CHECK(filter.keeps("MPI_Send", "", Category::MpiPointToPoint));
    CHECK_FALSE(filter.keeps("MPI_Comm_rank", "", Category::MpiLocal));
    CHECK((filter.keeps_rank(0) && filter.keeps_rank(5) && !filter.keeps_rank(1)));
    CHECK(filter.steps() == Range{10, 20});
    CHECK(filter.window() == Range{kSecond, Range{}.last});
}

TEST_CASE("the lists of TAU choose routines and files") {
    const Filter filter = filter_of("# from a reduced profile\r\n"
                                    "BEGIN_EXCLUDE_LIST\r\n"
                                    "void quicksort(int *, int, int) C\r\n"
                                    "\"#sort_#\"\r\n"
                                    "STENCIL\r\n"
                                    "END_EXCLUDE_LIST\r\n"
                                    "BEGIN_FILE_EXCLUDE_LIST\r\n"
                                    "io?.f90\r\n"
                                    "END_FILE_EXCLUDE_LIST\r\n");
    for (const char* name :
         {"quicksort", "quicksort(int*, int, int)", "merge_sort_5", "stencil", "heat::stencil"}) {
        CHECK_FALSE(filter.keeps(name, "main.f90"));
    }
    CHECK_FALSE(filter.keeps("save", "src/io2.f90"));
    CHECK(filter.keeps("quicksorted", "main.f90"));
}

TEST_CASE("a bad line of a selection is reported with its number") {
    const auto [text, message] = GENERATE(table<const char*, const char*>({
        {"[exclude]\nnames = ['a']", "line 2: 'names' is not a key here; did you mean name?"},
        {"[exclude]\nname = [\n'a',\n1.5]", "line 4: expected a text"},
        {"[exclude]\n\ncategory = 'disk'", "line 3: 'disk' is not a category"},
        {"\nexclude = 'a'", "line 2: expected a table"},
        {"\n\nsteps = 1:2", "line 3: "},
        {"window = '5s:1s'", "line 1: '5s:1s' ends before it begins"},
        {"#\nBEGIN_EXCLUDE_LIST\nfoo\n", "line 2: this list has no end"},
        {"BEGIN_EXCLUDE_LIST\nfoo\nEND_INCLUDE_LIST\n", "line 3: "},
        {"BEGIN_INCLUDE_LIST\nvoid #\nEND_INCLUDE_LIST\n",
         "line 2: 'void #' chooses routines by their types"},
    }));
    CHECK_THROWS_WITH(filter_of(text), test::has(message));
}
