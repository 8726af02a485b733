#ifndef VECTORS_H
#define VECTORS_H

double dot_product(const double* a, const double* b);
double dot_product_with_itself(const double* a);

#endif
