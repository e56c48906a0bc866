#!/bin/sh
# Prints the C file that builds the given attachers, each named after its processor, into the binary.
set -eu
echo '#include "remote/attach/attach.h"'
for file; do
    name=attacher_${file##*/}
    printf '__asm__(".pushsection .rodata; %s: .incbin \\"%s\\"; .popsection");\n' "$name" "$file"
    echo "extern const char ${name}[] __attribute__((visibility(\"hidden\")));"
done
echo 'GBytes *attacher_program(const char *machine) {'
for file; do
    echo "if (g_str_equal(machine, \"${file##*/}\")) return g_bytes_new_static(attacher_${file##*/}, $(wc -c <"$file"));"
done
echo 'return NULL; }'
