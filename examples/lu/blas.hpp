#pragma once

// The routines that the example needs, by the Fortran names that every BLAS has.

#include <cstddef>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int idamax_(const int* n, const double* x, const int* stride);
void dscal_(const int* n, const double* factor, double* x, const int* stride);
void dswap_(const int* n, double* x, const int* x_stride, double* y, const int* y_stride);
void dger_(const int* m, const int* n, const double* factor, const double* x, const int* x_stride,
           const double* y, const int* y_stride, double* a, const int* lda);

// Fortran passes the length of each text after the other arguments.
void dtrsm_(const char* side, const char* triangle, const char* transpose, const char* diagonal,
            const int* m, const int* n, const double* factor, const double* a, const int* lda,
            double* b, const int* ldb, std::size_t, std::size_t, std::size_t, std::size_t);
void dgemm_(const char* transpose_a, const char* transpose_b, const int* m, const int* n,
            const int* k, const double* factor, const double* a, const int* lda, const double* b,
            const int* ldb, const double* keep, double* c, const int* ldc, std::size_t,
            std::size_t);
}
// NOLINTEND(readability-identifier-naming)
