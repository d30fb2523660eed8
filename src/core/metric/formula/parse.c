// Reads a formula by recursive descent. From the loosest to the tightest:
//
//     comparison = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
//     sum        = product {("+" | "-") product}
//     product    = signed {("*" | "/") signed}
//     signed     = ("-" | "+") signed | atom ["^" signed]
//     atom       = number | name | name "(" comparison {"," comparison} ")" | "(" comparison ")"
#include "tree.h"

#include "knnlab/base/number.h"
#include "knnlab/base/span.h"

enum { NODES_PER_CHARACTER = 3 }; // `^` makes the most

typedef struct {
    const char *text;
    Span token; // the next; it is empty at the end
    size_t depth;
    double n, p;
    FormulaTree *tree;
    FormulaFault *fault;
    Arena *arena;
    Error *error;
} FormulaParser;

static bool is_letter(char byte)
{
    return byte == '_' || (small_letter(byte) >= 'a' && small_letter(byte) <= 'z');
}

static bool is_in_number(char byte)
{
    return is_digit(byte) || byte == '.';
}

static size_t count_leading(const char *text, bool (*test)(char byte))
{
    size_t count = 0;
    while (test(text[count]))
        count++;
    return count;
}

static size_t token_length(const char *at)
{
    if (is_letter(*at))
        return count_leading(at, is_letter);
    size_t length = count_leading(at, is_in_number);
    if (length && (at[length] == 'e' || at[length] == 'E')) {
        size_t digits = length + 1 + (at[length + 1] == '-' || at[length + 1] == '+');
        return is_digit(at[digits]) ? digits + count_leading(at + digits, is_in_number) : length;
    }
    if (length || !*at)
        return length;
    if ((strchr("<>=!", *at) && at[1] == '=') || strncmp(at, "**", 2) == 0)
        return 2;
    for (length = 1; ((unsigned char)at[length] & 0xC0) == 0x80;) // the rest of a UTF-8 character
        length++;
    return length;
}

static void advance(FormulaParser *parser)
{
    const char *start = parser->token.end + strspn(parser->token.end, " \t");
    parser->token = (Span){start, start + token_length(start)};
}

static bool take(FormulaParser *parser, const char *symbol)
{
    if (!span_is(parser->token, symbol))
        return false;
    advance(parser);
    return true;
}

static const FormulaNode *mark_fault(const FormulaParser *parser, Span place)
{
    *parser->fault = (FormulaFault){(size_t)(place.start - parser->text), span_length(place)};
    return NULL;
}

#define MISTAKE(parser, place, ...)                                                                \
    (error_set((parser)->error, __VA_ARGS__), mark_fault(parser, place))

// For what is written so on paper or in other languages.
static void hint_at_notation(const FormulaParser *parser, Span token)
{
    static const struct {
        const char *hint, *typed[5];
    } HINTS[] = {
        {"write abs(a) for |a|, and max(a, b) for 'a or b'", {"|"}},
        {"write a^b for a power", {"**", "²", "³", "pow", "power"}},
        {"write == to test for equal values", {"="}},
        {"x and y stand for every feature at once; `features` chooses some", {"["}},
        {"type the keyboard's - for a minus", {"−", "–", "—"}},
        {"write * for a product, and / for a quotient", {"×", "·", "⋅", "÷"}},
        {"write <=, >= or != to compare", {"≤", "≥", "≠"}},
        {"a test is 1 or 0: write (a) * (b) for 'and', and max(a, b) for 'or'", {"&", "and", "or"}},
        {"log(a) is the natural logarithm; divide by log(2) for base 2", {"ln", "lg"}},
        {"write sum(a) and sqrt(a)", {"Σ", "∑", "√"}},
    };
    for (size_t i = 0; i < COUNT_OF(HINTS); i++)
        for (size_t j = 0; j < COUNT_OF(HINTS[i].typed) && HINTS[i].typed[j]; j++)
            if (span_is(token, HINTS[i].typed[j]))
                error_hint(parser->error, "%s", HINTS[i].hint);
}

static const FormulaNode *refuse_token(const FormulaParser *parser)
{
    Span token = parser->token;
    int length = (int)span_length(token);
    if (length == 0)
        return MISTAKE(parser, token, "the formula ends too soon");
    error_set(parser->error, "'%.*s' does not belong here", length, token.start);
    if (is_letter(*token.start) || is_in_number(*token.start) || *token.start == '(')
        error_hint(parser->error, "an operator is missing before it; a product is written 2 * x");
    hint_at_notation(parser, token);
    return mark_fault(parser, token);
}

static bool close_bracket(FormulaParser *parser, Span opening)
{
    if (take(parser, ")"))
        return true;
    if (span_length(parser->token) > 0)
        refuse_token(parser);
    else
        MISTAKE(parser, opening, "this bracket is never closed");
    return false;
}

static const FormulaNode *build_sum(const FormulaParser *parser, const FormulaNode *a)
{
    return tree_reduce(parser->tree, REDUCTION_SUM, a);
}

static const FormulaNode *build_mean(const FormulaParser *parser, const FormulaNode *a)
{
    return tree_apply(parser->tree, OPERATION_DIVIDE, build_sum(parser, a),
                      tree_number(parser->tree, parser->n), NULL);
}

static const FormulaNode *build_largest(const FormulaParser *parser, const FormulaNode *a)
{
    return tree_reduce(parser->tree, REDUCTION_MAX, a);
}

static const FormulaNode *build_smallest(const FormulaParser *parser, const FormulaNode *a)
{
    const FormulaNode *negated = tree_apply(parser->tree, OPERATION_NEGATE, a, NULL, NULL);
    return tree_apply(parser->tree, OPERATION_NEGATE, build_largest(parser, negated), NULL, NULL);
}

static const FormulaNode *build_share(const FormulaParser *parser, const FormulaNode *a)
{
    return tree_apply(parser->tree, OPERATION_DIVIDE, a, build_sum(parser, a), NULL);
}

static const FormulaNode *build_rank(const FormulaParser *parser, const FormulaNode *a)
{
    return tree_apply(parser->tree, OPERATION_RANK, a, NULL, NULL);
}

// It works feature by feature with `operation`, or on a whole row with `of_row`, or either way.
typedef struct {
    const char *name, *usage;
    size_t operands; // of the operation; 0 if it has none
    Operation operation;
    const FormulaNode *(*of_row)(const FormulaParser *parser, const FormulaNode *a);
} FormulaFunction;

static const FormulaFunction FUNCTIONS[] = {
    {"sum", "sum(a)", .of_row = build_sum},
    {"mean", "mean(a)", .of_row = build_mean},
    {"min", "min(a) or min(a, b)", 2, OPERATION_MIN, build_smallest},
    {"max", "max(a) or max(a, b)", 2, OPERATION_MAX, build_largest},
    {"abs", "abs(a)", 1, OPERATION_ABS, NULL},
    {"sqrt", "sqrt(a)", 1, OPERATION_SQRT, NULL},
    {"log", "log(a)", 1, OPERATION_LOG, NULL},
    {"exp", "exp(a)", 1, OPERATION_EXP, NULL},
    {"if", "if(test, a, b)", 3, OPERATION_IF, NULL},
    {"share", "share(a)", .of_row = build_share},
    {"rank", "rank(a)", .of_row = build_rank},
};

static const FormulaNode *parse_comparison(FormulaParser *parser);

static const FormulaNode *parse_call(FormulaParser *parser, const FormulaFunction *function,
                                     Span name)
{
    Span opening = parser->token;
    if (!take(parser, "("))
        return MISTAKE(parser, name, "%s needs brackets: %s", function->name, function->usage);
    const FormulaNode *operands[MOST_OPERANDS + 1] = {0};
    size_t count = 0;
    do {
        operands[count] = parse_comparison(parser);
        if (!operands[count++])
            return NULL;
    } while (count <= MOST_OPERANDS && take(parser, ","));
    if (count <= MOST_OPERANDS && !close_bracket(parser, opening))
        return NULL;
    if (count == function->operands)
        return tree_apply(parser->tree, function->operation, operands[0], operands[1], operands[2]);
    if (count > 1 || !function->of_row)
        return MISTAKE(parser, name, "%s is written %s", function->name, function->usage);
    if (!operands[0]->per_feature)
        return MISTAKE(parser, name, "%s needs a value for each feature, and this is one number",
                       function->name);
    return function->of_row(parser, operands[0]);
}

static const FormulaNode *parse_name(FormulaParser *parser)
{
    Span name = parser->token;
    advance(parser);
    if (span_is(name, "x"))
        return tree_row(parser->tree, ON_QUERY);
    if (span_is(name, "y"))
        return tree_row(parser->tree, ON_TRAINING);
    if (span_is(name, "n")) {
        parser->tree->uses_n = true;
        return tree_number(parser->tree, parser->n);
    }
    if (span_is(name, "p")) {
        parser->tree->uses_p = true;
        return tree_number(parser->tree, parser->p);
    }
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (span_is(name, FUNCTIONS[i].name))
            return parse_call(parser, &FUNCTIONS[i], name);
    const char *names = "x, y, n, p";
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
        names = arena_format(parser->arena, "%s, %s", names, FUNCTIONS[i].name);
    error_set(parser->error, "a formula has no name '%.*s'", (int)span_length(name), name.start);
    error_hint(parser->error, "it knows %s", names);
    hint_at_notation(parser, name);
    return mark_fault(parser, name);
}

static const FormulaNode *parse_atom(FormulaParser *parser)
{
    Span token = parser->token;
    if (take(parser, "(")) {
        const FormulaNode *inner = parse_comparison(parser);
        return inner && close_bracket(parser, token) ? inner : NULL;
    }
    if (is_letter(*token.start))
        return parse_name(parser);
    if (!is_in_number(*token.start))
        return refuse_token(parser);
    const char *digits = arena_copy(parser->arena, token.start, span_length(token));
    double number;
    if (!number_parse(digits, &number))
        return MISTAKE(parser, token, "'%s' is not a number that can be used", digits);
    advance(parser);
    return tree_number(parser->tree, number);
}

static const FormulaNode *parse_signed(FormulaParser *parser);

static const FormulaNode *parse_sign_or_power(FormulaParser *parser)
{
    if (take(parser, "+"))
        return parse_signed(parser);
    if (take(parser, "-")) {
        const FormulaNode *a = parse_signed(parser);
        return a ? tree_apply(parser->tree, OPERATION_NEGATE, a, NULL, NULL) : NULL;
    }
    const FormulaNode *base = parse_atom(parser);
    if (!base || !take(parser, "^"))
        return base;
    const FormulaNode *exponent = parse_signed(parser);
    return exponent ? tree_power(parser->tree, base, exponent) : NULL;
}

// All recursion passes through here.
static const FormulaNode *parse_signed(FormulaParser *parser)
{
    if (parser->depth > FORMULA_MOST_DEPTH)
        return MISTAKE(parser, parser->token, "a formula may be nested at most %d deep",
                       FORMULA_MOST_DEPTH);
    parser->depth++;
    const FormulaNode *node = parse_sign_or_power(parser);
    parser->depth--;
    return node;
}

typedef struct {
    const char *symbol;
    Operation operation;
    bool swaps; // a > b is b < a
} FormulaOperator;

typedef const FormulaNode *ParseRule(FormulaParser *parser);

// `operators` ends with a NULL symbol.
static const FormulaNode *parse_chain(FormulaParser *parser, const FormulaOperator *operators,
                                      ParseRule *operand, size_t most_operators)
{
    const FormulaNode *left = operand(parser);
    for (size_t count = 0; left && count < most_operators; count++) {
        const FormulaOperator *found = operators;
        while (found->symbol && !take(parser, found->symbol))
            found++;
        if (!found->symbol)
            break;
        const FormulaNode *right = operand(parser);
        if (!right)
            return NULL;
        left = tree_apply(parser->tree, found->operation, found->swaps ? right : left,
                          found->swaps ? left : right, NULL);
    }
    return left;
}

static const FormulaNode *parse_product(FormulaParser *parser)
{
    static const FormulaOperator OPERATORS[] = {
        {"*", OPERATION_MULTIPLY, false}, {"/", OPERATION_DIVIDE, false}, {0}};
    return parse_chain(parser, OPERATORS, parse_signed, SIZE_MAX);
}

static const FormulaNode *parse_sum(FormulaParser *parser)
{
    static const FormulaOperator OPERATORS[] = {
        {"+", OPERATION_ADD, false}, {"-", OPERATION_SUBTRACT, false}, {0}};
    return parse_chain(parser, OPERATORS, parse_product, SIZE_MAX);
}

static const FormulaNode *parse_comparison(FormulaParser *parser)
{
    static const FormulaOperator OPERATORS[] = {
        {"<", OPERATION_LESS, false},
        {">", OPERATION_LESS, true},
        {"<=", OPERATION_AT_MOST, false},
        {">=", OPERATION_AT_MOST, true},
        {"==", OPERATION_EQUAL, false},
        {"!=", OPERATION_UNEQUAL, false},
        {0},
    };
    return parse_chain(parser, OPERATORS, parse_sum, 1);
}

static const FormulaNode *parse_whole(FormulaParser *parser)
{
    Span whole = span_of(parser->text);
    if (span_length(whole) > FORMULA_MOST_LENGTH)
        return MISTAKE(parser, whole, "a formula may have at most %d characters, and this has %zu",
                       FORMULA_MOST_LENGTH, span_length(whole));
    FormulaTree *tree = parser->tree;
    *tree = (FormulaTree){.capacity = NODES_PER_CHARACTER * span_length(whole)};
    tree->nodes = ARENA_NEW(parser->arena, FormulaNode, tree->capacity);
    advance(parser);
    const FormulaNode *root = parse_comparison(parser);
    if (!root)
        return NULL;
    if (span_length(parser->token) > 0)
        return refuse_token(parser);
    if (root->per_feature)
        return MISTAKE(parser, whole,
                       "this gives a value for each feature, and a distance is one number: put "
                       "sum(...), mean(...) or max(...) around it");
    if (root->depends != ON_BOTH)
        return MISTAKE(parser, whole, "a distance needs both x, the query, and y, a training row");
    return root;
}

bool formula_parse(const char *text, size_t n, double p, FormulaTree *tree, FormulaFault *fault,
                   Arena *arena, Error *error)
{
    FormulaParser parser = {.text = text,
                            .token = {text, text},
                            .n = (double)n,
                            .p = p,
                            .tree = tree,
                            .fault = fault,
                            .arena = arena,
                            .error = error};
    tree->root = parse_whole(&parser);
    return tree->root != NULL;
}
