// A sheet and its key as HTML pages. The caller checks the stream.
#ifndef KNNLAB_COMMANDS_CLASS_HOMEWORK_PAGES_H
#define KNNLAB_COMMANDS_CLASS_HOMEWORK_PAGES_H

#include "sheet.h"

#include <stdio.h>

// For the student: no answer, hint or working, and no command's output but rows of data.
void page_write_sheet(const HomeworkSheet *sheet, FILE *stream);
void page_write_key(const HomeworkSheet *sheet, FILE *stream);

#endif
