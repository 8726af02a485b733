/* TAU's profile groups, with TAU's values. Include <TAU.h> instead.
 *
 * A group is a set of bits, and a timer is recorded while any bit of its group is enabled.
 */
#ifndef STEPPROF_TAU_GROUPS_H
#define STEPPROF_TAU_GROUPS_H

typedef unsigned long TauGroup_t;

#define TAU_DEFAULT 0xffffffffUL
#define TAU_DISABLE 0UL

#define TAU_MESSAGE (1UL << 0)
#define TAU_PETE (1UL << 1)
#define TAU_VIZ (1UL << 2)
#define TAU_ASSIGN (1UL << 3)
#define TAU_IO (1UL << 4)
#define TAU_FIELD (1UL << 5)
#define TAU_LAYOUT (1UL << 6)
#define TAU_SPARSE (1UL << 7)
#define TAU_DOMAINMAP (1UL << 8)
#define TAU_UTILITY (1UL << 9)
#define TAU_REGION (1UL << 10)
#define TAU_PARTICLE (1UL << 11)
#define TAU_MESHES (1UL << 12)
#define TAU_SUBFIELD (1UL << 13)
#define TAU_COMMUNICATION (1UL << 14)
#define TAU_DESCRIPTOR_OVERHEAD (1UL << 15)
#define TAU_BLITZ (1UL << 16)
#define TAU_HPCXX (1UL << 17)
#define TAU_PYTHON (1UL << 18)
#define TAU_KOKKOS (1UL << 19)
#define TAU_FFT (1UL << 20)
#define TAU_ACLMPL (1UL << 21)
#define TAU_PAWS1 (1UL << 22)
#define TAU_PAWS2 (1UL << 23)
#define TAU_PAWS3 (1UL << 24)
#define TAU_USER4 (1UL << 27)
#define TAU_USER3 (1UL << 28)
#define TAU_USER2 (1UL << 29)
#define TAU_USER1 (1UL << 30)
#define TAU_USER (1UL << 31)

#define TAU_GROUP_0 (1UL << 31)
#define TAU_GROUP_1 (1UL << 30)
#define TAU_GROUP_2 (1UL << 29)
#define TAU_GROUP_3 (1UL << 28)
#define TAU_GROUP_4 (1UL << 27)
#define TAU_GROUP_5 (1UL << 26)
#define TAU_GROUP_6 (1UL << 25)
#define TAU_GROUP_7 (1UL << 24)
#define TAU_GROUP_8 (1UL << 23)
#define TAU_GROUP_9 (1UL << 22)
#define TAU_GROUP_10 (1UL << 21)
#define TAU_GROUP_11 (1UL << 20)
#define TAU_GROUP_12 (1UL << 19)
#define TAU_GROUP_13 (1UL << 18)
#define TAU_GROUP_14 (1UL << 17)
#define TAU_GROUP_15 (1UL << 16)
#define TAU_GROUP_16 (1UL << 15)
#define TAU_GROUP_17 (1UL << 14)
#define TAU_GROUP_18 (1UL << 13)
#define TAU_GROUP_19 (1UL << 12)
#define TAU_GROUP_20 (1UL << 11)
#define TAU_GROUP_21 (1UL << 10)
#define TAU_GROUP_22 (1UL << 9)
#define TAU_GROUP_23 (1UL << 8)
#define TAU_GROUP_24 (1UL << 7)
#define TAU_GROUP_25 (1UL << 6)
#define TAU_GROUP_26 (1UL << 5)
#define TAU_GROUP_27 (1UL << 4)
#define TAU_GROUP_28 (1UL << 3)
#define TAU_GROUP_29 (1UL << 2)
#define TAU_GROUP_30 (1UL << 1)
#define TAU_GROUP_31 (1UL << 0)

#endif /* STEPPROF_TAU_GROUPS_H */
