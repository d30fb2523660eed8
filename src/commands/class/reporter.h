// What the report of a session or a script shares with the handout of a lesson.
#ifndef KNNLAB_COMMANDS_CLASS_REPORTER_H
#define KNNLAB_COMMANDS_CLASS_REPORTER_H

#include "report_content.h"

// Lines of prose wait here for the next command, because a paragraph or a list spans several.
typedef struct {
    Call *call;
    Document *document;
    Strings prose;
} Reporter;

void reporter_add_prose(Reporter *reporter, const char *line);
void reporter_end_prose(Reporter *reporter);
void reporter_add_command(Reporter *reporter, const char *line);
bool reporter_add_result(void *context, Result *result, Error *error); // a Host's `emit`
bool reporter_add_handout(Reporter *reporter, const Word *source);
// The statements of the line, but for those that export: a reader has no use for their files.
const char *report_shown_commands(const Session *session, const char *line, Arena *arena);

#endif
