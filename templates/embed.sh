#!/bin/sh
# Prints the C file that builds the given templates into the binary (analysis/templates.h).
set -eu
echo '#include "analysis/templates.h"'
echo '#include <string.h>'
echo 'const char *template_text(const char *name) {'
for file; do
    echo "if (strcmp(name, \"${file#templates/}\") == 0) { static const unsigned char text[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0}; return (const char *)text; }'
done
echo '(void)name; return NULL; }'
