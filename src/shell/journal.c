// Writes the journal as a script, and tracks which of its edits are in no file.
#include "knnlab/data/datasets.h"
#include "state.h"

#include <string.h>

// Relative if the file is in the script's folder or below, so that the two can move together.
static const char *path_from(const char *folder, const char *path, Arena *arena)
{
    size_t length = folder ? strlen(folder) : 0;
    if (!folder || strncmp(path, folder, length) != 0 || path[length] != '/')
        return path;
    const char *inside = path + length + 1;
    return dataset_find(inside) ? arena_format(arena, "./%s", inside) : inside;
}

static void write_statement(const JournalEntry *entry, const char *folder, FILE *stream,
                            Arena *arena)
{
    size_t written = 0;
    for (size_t i = 0; i < entry->file_count; i++) {
        const JournalFile *file = &entry->files[i];
        if (!file->source)
            continue;
        fwrite(entry->text + written, 1, file->start - written, stream);
        fputs(session_quote(path_from(folder, file->source->path, arena), arena), stream);
        written = file->start + file->length;
    }
    fputs(entry->text + written, stream);
}

static void write_checksums(Session *session, const JournalEntry *entry, FILE *stream,
                            Strings *remarks, Arena *arena)
{
    Strings checksums = {0};
    for (size_t i = 0; i < entry->file_count; i++) {
        const JournalFile *file = &entry->files[i];
        if (!file->source) {
            strings_add(remarks, arena,
                        "the script reads standard input, so it needs the same data there");
            continue;
        }
        const char *checksum = source_checksum(session, file->source);
        if (!checksum)
            strings_format(remarks, arena,
                           "%s has changed since it was read, so the script's results may differ",
                           file->source->name);
        strings_add(&checksums, arena, checksum ? checksum : "unknown");
    }
    if (checksums.count)
        fprintf(stream, "%s%s", CHECKSUM_MARK, strings_join(checksums, " ", arena));
}

static bool is_in_part(const JournalEntry *entry, JournalPart part)
{
    if (part == JOURNAL_CHANGES)
        return entry->changes_session || entry->is_prose;
    return part == JOURNAL_WHOLE ? entry->is_saved : entry->is_reported;
}

const JournalEntry **journal_entries(const Session *session, JournalPart part, size_t *count,
                                     Arena *arena)
{
    *count = 0;
    for (const JournalEntry *entry = session_journal(session); entry; entry = entry->earlier)
        *count += is_in_part(entry, part);
    const JournalEntry **entries = ARENA_NEW(arena, const JournalEntry *, *count);
    size_t place = *count;
    for (const JournalEntry *entry = session_journal(session); entry; entry = entry->earlier)
        if (is_in_part(entry, part))
            entries[--place] = entry;
    return entries;
}

static bool includes_defined_metrics(Strings list)
{
    for (size_t i = 0; i < list.count; i++)
        if (text_same(list.items[i], "all") || text_same(list.items[i], DEFINED_FAMILY))
            return true;
    return false;
}

// Then the script's numbers depend on what else the session that runs it has defined.
static bool any_lists_defined_metrics(const JournalEntry **entries, size_t count, Arena *arena)
{
    for (size_t i = 0; i < count; i++) {
        if (entries[i]->is_prose)
            continue;
        Statement statement = words_next(entries[i]->text, &(size_t){0}, arena);
        for (size_t w = 1; w < statement.count; w++)
            if (word_is(&statement.words[w - 1], "metric") &&
                includes_defined_metrics(statement.words[w].parts))
                return true;
    }
    return false;
}

// Two paragraphs stay two when the command between them is left out.
static bool starts_paragraph(const JournalEntry *entry, const JournalEntry *written_before)
{
    return entry->is_prose && written_before->is_prose && entry->earlier != written_before;
}

Strings journal_write(Session *session, JournalPart part, const char *folder, FILE *stream,
                      Arena *arena)
{
    size_t count, first = 0;
    const JournalEntry **entries = journal_entries(session, part, &count, arena);
    while (first < count && entries[first]->is_prose)
        first++;

    // It must give the same numbers in a session that has other data and settings.
    fprintf(stream, "%s%d\n", SAVED_SCRIPT_MARK, SAVED_SCRIPT_FORMAT);
    fputs(any_lists_defined_metrics(entries, count, arena) ? "reset all\n" : "reset\n", stream);
    if (first == count || !entries[first]->replaces_data)
        fputs("load iris\n", stream);
    Strings remarks = {0};
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && starts_paragraph(entries[i], entries[i - 1]))
            fputc('\n', stream);
        if (entries[i]->cannot_replay) {
            strings_format(&remarks, arena,
                           "`%s` is only a comment: it wrote a result that was undone",
                           entries[i]->text);
            fputs("# ", stream);
        }
        write_statement(entries[i], folder, stream, arena);
        write_checksums(session, entries[i], stream, &remarks, arena);
        fputc('\n', stream);
    }
    return remarks;
}

size_t session_unsaved_edits(const Session *session)
{
    size_t count = 0;
    for (const JournalEntry *entry = session_journal(session); entry; entry = entry->earlier)
        count += entry->is_unsaved_edit;
    return count;
}

void session_mark_saved(Session *session, SavedEdits which)
{
    for (JournalEntry *entry = session->history.now.journal; entry; entry = entry->earlier) {
        if (which == EDITS_OF_ALL_KINDS || entry->is_prose == (which == EDITS_OF_PROSE))
            entry->is_unsaved_edit = false;
        if (entry->replaces_data && which == EDITS_OF_THIS_DATA)
            break;
    }
    session->recovery.revision = SIZE_MAX; // so that it is updated
}
