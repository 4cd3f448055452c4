// The registers of a traffic generator, as words from its base. rtl/traffic/tandem_traffic.sv says
// what they mean.
#pragma once

enum {
    TRAFFIC_CONTROL,
    TRAFFIC_REGION,
    TRAFFIC_SPAN,
    TRAFFIC_SALT,
    TRAFFIC_COUNT,
    TRAFFIC_BUSY,
    TRAFFIC_DONE,
    TRAFFIC_ERRORS,
    TRAFFIC_WORDS
};

#define TRAFFIC_RUN 1u
#define TRAFFIC_SEQUENTIAL 2u
#define TRAFFIC_CHECK 4u
#define TRAFFIC_STROBES 8u
#define TRAFFIC_LENGTH(log2_words) ((log2_words) << 4)
#define TRAFFIC_WRITES(in_256) ((in_256) << 8)
#define TRAFFIC_SKEWED (1u << 17)
#define TRAFFIC_GAP(cycles) ((cycles) << 18)
#define TRAFFIC_LONGEST_GAP 16383u
