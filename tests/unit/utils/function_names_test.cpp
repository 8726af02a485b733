#include "tests/support/catch.hpp"
#include "utils/base/function_names.hpp"

using stepprof::readable_name;
using stepprof::without_signature;
using stepprof::without_template_arguments;

TEST_CASE("a symbol of C or C++ is named as in its source") {
    CHECK(readable_name("dot", "vectors.c") == "dot");
    CHECK(readable_name("dot_", "vectors.c") == "dot_");
    CHECK(readable_name("i", "") == "i"); // To the demangler, that is the type int.
    CHECK(readable_name("_ZN4grid4normERK5Field", "") == "grid::norm(Field const&)");
    CHECK(readable_name("_ZNK5FieldILi3EE2atEi", "") == "Field<3>::at(int) const");
    CHECK(readable_name("", "").empty());
}

TEST_CASE("the optimiser's copies and the versions of a function have its name") {
    CHECK(readable_name("dot.constprop.0", "") == "dot");
    CHECK(readable_name("_Z3dotdd.isra.0.cold", "") == "dot(double, double)");
    CHECK(readable_name("memcpy@@GLIBC_2.14", "") == "memcpy");
    CHECK(readable_name(".omp_outlined.", "") == ".omp_outlined.");
}

TEST_CASE("a symbol of Fortran is named as in its source") {
    CHECK(readable_name("__grid_MOD_norm", "") == "grid::norm");
    CHECK(readable_name("check_", "rod.f90") == "check");
    CHECK(readable_name("check_", "OLD.F") == "check");
    CHECK(readable_name("check_", "") == "check_");
    CHECK(readable_name("advance.0", "rod.f90") == "advance");
    CHECK(readable_name("MAIN__", "rod.f90") == "MAIN__");
}

TEST_CASE("a symbol that is too much for the demangler keeps its scope and its name") {
    const std::string arguments(5000, 'i');
    const auto generic = [](const std::string& symbol) {
        return without_template_arguments(without_signature(readable_name(symbol, "")));
    };
    CHECK(generic("_ZN5FieldIdE6assignIJ" + arguments + "EEEvv") == "Field::assign");
    CHECK(generic("_ZNK5FieldIdE3sumIJ" + arguments + "EEEvv") == "Field::sum");
    CHECK(generic("_Z5solveIJ" + arguments + "EEvv") == "solve");
    CHECK(readable_name("_Z5solveIJ" + arguments + "EEvv", "") !=
          readable_name("_Z5solveIJ" + arguments + "dEEvv", ""));
    CHECK(readable_name("_Z", "") == "_Z");
    CHECK(readable_name("_ZINVALID", "") == "_ZINVALID");
}

TEST_CASE("a name loses its return type and its parameters") {
    CHECK(without_signature("dot") == "dot");
    CHECK(without_signature("Field<3>::at(int) const") == "Field<3>::at");
    CHECK(without_signature("unsigned long sum<int, 2>(int (*)(int))") == "sum<int, 2>");
    CHECK(without_signature("(anonymous namespace)::step()") == "(anonymous namespace)::step");
    CHECK(without_signature("Grid::operator()(int, int)") == "Grid::operator()");
    CHECK(without_signature("Grid::operator bool() const") == "Grid::operator bool");
    CHECK(without_signature("bool operator< <int>(A<int>, A<int>)") == "operator< <int>");
    CHECK(without_signature("Grid::sum() const::{lambda(int)#1}::operator()(int) const") ==
          "Grid::sum() const::{lambda(int)#1}::operator()");
    CHECK(without_signature("Grid::label[abi:cxx11]() const") == "Grid::label[abi:cxx11]");
}

TEST_CASE("a name loses its template arguments but not the signs of an operator") {
    CHECK(without_template_arguments("Field<Vector<3>, 2>::at<int>") == "Field::at");
    CHECK(without_template_arguments("Field<3>::operator<<") == "Field::operator<<");
    CHECK(without_template_arguments("Field<3>::operator->") == "Field::operator->");
    CHECK(without_template_arguments("operator< <int>") == "operator<");
    CHECK(without_template_arguments("operator+<A<int>, B>") == "operator+");
    CHECK(without_template_arguments("operator<< <int>") == "operator<<");
    CHECK(without_template_arguments("Field<3>::operator[]<int>") == "Field::operator[]");
    CHECK(without_template_arguments("Grid::label[abi:cxx11]<3>") == "Grid::label");
    CHECK(without_template_arguments("operator_count<3>") == "operator_count");
}

TEST_CASE("a list of names is split only at the commas between them") {
    using Pieces = std::vector<std::string_view>;
    CHECK(stepprof::split_names("dot") == Pieces{"dot"});
    CHECK(stepprof::split_names("dot, Map<int, int>::at,f(int, int)") ==
          Pieces{"dot", "Map<int, int>::at", "f(int, int)"});
    CHECK(stepprof::split_names("A::operator<,A::operator(),A::operator[],dot") ==
          Pieces{"A::operator<", "A::operator()", "A::operator[]", "dot"});
    CHECK(stepprof::split_names("A::operator,(int),dot") == Pieces{"A::operator,(int)", "dot"});
    CHECK(stepprof::split_names("operator+<A, B>,dot") == Pieces{"operator+<A, B>", "dot"});
}

TEST_CASE("a long name loses the contents of its inner brackets first") {
    const std::string name = "bool grid::operator< <Field<double> >(Field<double> const&, int)";
    CHECK(stepprof::abridged(name, 100) == name);
    CHECK(stepprof::abridged(name, 60) ==
          "bool grid::operator< <Field<…> >(Field<double> const&, int)");
    CHECK(stepprof::abridged(name, 10) == "bool grid::operator< <…>(…)");
    CHECK(stepprof::abridged("f(int) (unclosed bracket", 1) == "f(int) (unclosed bracket");
}
