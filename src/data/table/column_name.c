#include "column_name.h"

#include "knnlab/data/table/table.h"

#include <ctype.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

// A name as its first word, its last word, and all its words run together.
typedef struct {
    Span first, last;
    char joined[48];
} NameWords;

static bool is_letter(char byte)
{
    return !isascii(byte) || isalnum(byte);
}

static bool begins_word(const char *at)
{
    return !is_letter(at[-1]) || (at[-1] >= 'a' && at[-1] <= 'z' && *at >= 'A' && *at <= 'Z');
}

static NameWords split_name(Span name)
{
    NameWords parts = {.first = {name.start, name.start}, .last = {name.start, name.start}};
    size_t length = 0, words = 0;
    for (const char *at = name.start; at < name.end; at++) {
        if (!is_letter(*at))
            continue;
        if (at == name.start || begins_word(at)) {
            parts.last.start = at;
            words++;
        }
        parts.last.end = at + 1;
        if (words == 1)
            parts.first = parts.last;
        if (length + 1 < sizeof parts.joined)
            parts.joined[length++] = *at;
    }
    return parts;
}

static bool is_one_of(const NameWords *parts, const char *const *words)
{
    return span_among(span_of(parts->joined), words);
}

static bool has_one_of(const NameWords *parts, const char *const *words)
{
    return span_among(parts->first, words) || span_among(parts->last, words);
}

TargetRank column_name_target_rank(Span name)
{
    NameWords parts = split_name(name);
    if (is_one_of(&parts, LIST("target", "label", "labels", "targetclass", "classlabel",
                               "targetvariable", "标签")))
        return TARGET_PLAINLY;
    if (is_one_of(&parts, LIST("species", "diagnosis", "outcome", "survived", "variety", "cultivar",
                               "churn", "exited", "attrition", "purchased", "isfraud", "spam",
                               "classification", "satisfaction", "saleprice", "medv",
                               "medianhousevalue", "deathevent", "loanstatus")))
        return TARGET_USUAL;
    if (is_one_of(&parts, LIST("class", "classes", "classid", "classname", "klasse", "classe",
                               "clase", "类别", "分类")))
        return TARGET_CLASS;
    if (has_one_of(&parts, LIST("target", "label")))
        return TARGET_IN_PART;
    if (is_one_of(&parts, LIST("y", "letter", "lettr", "digit", "output", "response", "play")) ||
        has_one_of(&parts, LIST("class", "species", "diagnosis", "outcome", "type", "category",
                                "genre", "result", "quality", "price", "cluster", "decision")))
        return TARGET_IF_AT_AN_END;
    return TARGET_NOT;
}

bool column_name_means_classes(Span name)
{
    NameWords parts = split_name(name);
    return has_one_of(&parts, LIST("class", "classes", "species", "category", "cluster", "type",
                                   "diagnosis", "letter", "digit"));
}

bool column_name_means_amount(Span name)
{
    NameWords parts = split_name(name);
    return has_one_of(&parts,
                      LIST("mark", "marks", "grade", "score", "points", "成绩", "分数", "price",
                           "cost", "income", "salary", "revenue", "sales", "budget", "amount",
                           "value", "total", "count", "views", "population", "area", "gdp", "价格",
                           "收入", "金额", "人口", "面积"));
}

bool column_name_means_measure(Span name)
{
    NameWords parts = split_name(name);
    return column_name_means_amount(name) ||
           has_one_of(&parts, LIST("hours", "minutes", "years", "age", "experience", "dose", "size",
                                   "length", "width", "height", "weight", "distance"));
}

static bool ends_with(Span name, const char *ending)
{
    size_t length = strlen(ending);
    return span_length(name) >= length && span_is((Span){name.end - length, name.end}, ending);
}

bool column_name_is_id(Span name)
{
    NameWords parts = split_name(name);
    if (has_one_of(&parts, LIST("id", "uid", "uuid", "guid", "identifier")) ||
        is_one_of(&parts, LIST("samplecodenumber", "序号", "学号")))
        return true;
    Span stem = span_of(parts.joined);
    if (ends_with(stem, "编号"))
        return true;
    // Written as one word, an id has to be told from "acid" and "paid".
    if (!ends_with(stem, "id"))
        return false;
    stem.end -= 2;
    if (span_length(stem) && !isascii(stem.end[-1]) && strcmp(stem.end, "ID") == 0)
        return true; // as in 患者ID
    return span_among(stem, LIST("user", "customer", "cust", "client", "patient", "passenger",
                                 "student", "employee", "emp", "person", "subject", "sample", "row",
                                 "record", "case", "order", "product", "item", "transaction", "obs",
                                 "object", "obj", "loan", "member", "account"));
}

bool column_name_may_be_id(Span name)
{
    NameWords parts = split_name(name);
    return span_is(name, "#") || span_among(parts.last, LIST("no", "nr", "number")) ||
           is_one_of(&parts, LIST("index", "idx", "row", "rownum", "serial", "sno", "slno", "key",
                                  "obs", "num", "№"));
}

bool column_name_is_index(Span name)
{
    return !span_length(name) || span_begins(name, "Unnamed: 0") ||
           span_among(name, LIST("rownames", "row.names", "...1"));
}

bool column_name_is_date(Span name)
{
    NameWords parts = split_name(name);
    return has_one_of(&parts, LIST("date", "day", "datum", "fecha", "yyyymmdd", "日期"));
}

bool column_name_is_record(Span name)
{
    NameWords parts = split_name(name);
    return span_among(parts.last,
                      LIST("record", "rec", "recno", "entry", "case", "ticket", "invoice", "order",
                           "ref", "reference", "accession", "serial", "seq", "sequence", "code",
                           "sample", "specimen", "receipt", "account", "mrn", "num", "no", "nr"));
}

bool column_name_is_person(Span name)
{
    NameWords parts = split_name(name);
    if (!span_among(parts.first, LIST("patient", "subject", "subj", "participant", "person", "user",
                                      "customer", "client", "student", "speaker", "respondent",
                                      "donor", "volunteer", "individual", "pid", "mrn")))
        return false;
    return parts.first.start == parts.last.start ||
           span_among(parts.last, LIST("no", "nr", "num", "number", "code", "key", "index"));
}

bool column_is_named_postcode(const Column *column)
{
    NameWords parts = split_name(span_of(column->name));
    return is_one_of(&parts, LIST("postcode", "pincode", "codepostal", "邮编", "邮政编码")) ||
           has_one_of(&parts, LIST("zip", "zipcode", "postcode", "postal", "postalcode", "plz"));
}

bool column_name_is_comment(Span name)
{
    return span_among(name, LIST("remark", "remarks", "notes", "comment", "comments", "备注"));
}

bool column_name_is_row_name(Span name)
{
    NameWords parts = split_name(name);
    return span_among(parts.last, LIST("name", "names", "title", "surname", "姓名", "名称"));
}
