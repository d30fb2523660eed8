// What goes into a report: the session so far, or a script or a lesson that is run for it. These
// write no file, and leave the session as it was.
#ifndef KNNLAB_COMMANDS_CLASS_REPORT_CONTENT_H
#define KNNLAB_COMMANDS_CLASS_REPORT_CONTENT_H

#include "knnlab/report/document.h"
#include "knnlab/shell/command.h"

bool report_session(Call *call, Document *document);
// The word names a built-in lesson or a file. Questions come without their answers.
bool report_source(Call *call, const Word *source, Document *document);

#endif
