// The files of templates/, which the build puts into the binary.
#pragma once

// The text of templates/NAME, or NULL if there is no such file. Static.
const char *template_text(const char *name);
