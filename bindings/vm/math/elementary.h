// The elementary functions behind Lua's `math` and `^`, which give the same bits on every system.
//
// They use only +, -, *, / and sqrt, which IEEE 754 rounds exactly. Each works to about 60 bits and
// rounds once, so it is within 0.6 ulp (units in the last place), or 0.8 ulp if the result is
// subnormal. A result that a double can hold is therefore exact. Zeros, infinities and NaNs follow
// Annex F of the C standard.
#ifndef VM_ELEMENTARY_H
#define VM_ELEMENTARY_H

double vm_sin(double x);
double vm_cos(double x);
double vm_tan(double x);

double vm_asin(double x);
double vm_acos(double x);
double vm_atan2(double y, double x);

double vm_exp(double x);
double vm_pow(double x, double y);
double vm_sinh(double x);
double vm_cosh(double x);
double vm_tanh(double x);

double vm_log(double x);
double vm_log2(double x);
double vm_log10(double x);
double vm_log_base(double x, double base);

#endif
