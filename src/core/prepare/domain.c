// Refuses prepared rows that the metric is not defined on.
#include "domain.h"

#include "knnlab/base/number.h"

enum { MOST_LATITUDE = 90, MOST_LONGITUDE = 360 };

static const char *column_name_at(const Preparation *preparation, size_t column)
{
    for (size_t f = 0; f < preparation->feature_count; f++) {
        const Feature *feature = &preparation->features[f];
        if (column >= feature->column && column < feature->column + feature->width)
            return preparation->table->columns[feature->source].name;
    }
    return "a feature";
}

static bool refuse_negative(const Preparation *preparation, size_t column, double value,
                            Error *error)
{
    const char *metric = preparation->metric->name;
    if (preparation->transform_count > 0)
        return FAIL(error, "%s needs values of at least 0, and `%s` gives negative ones", metric,
                    preparation->transforms[preparation->transform_count - 1].step->name);
    error_set(error, "%s needs values of at least 0, and %s has %s%s", metric,
              column_name_at(preparation, column), number_brief(value).text,
              preparation->normalize == NORMALIZE_NONE ? "" : " once it is scaled");
    error_hint(error, "`normalize minmax` brings every feature into 0..1");
    return false;
}

static bool check_signs(const Preparation *preparation, const Matrix *matrix, Error *error)
{
    if (preparation_raises_to_zero(preparation) && preparation->transform_count == 0)
        return true;
    for (size_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, row);
        for (size_t column = 0; column < matrix->columns; column++)
            if (values[column] < 0)
                return refuse_negative(preparation, column, values[column], error);
    }
    return true;
}

static bool check_coordinates(const Preparation *preparation, const Matrix *matrix, Error *error)
{
    const char *metric = preparation->metric->name;
    if (preparation->transform_count > 0)
        return FAIL(error, "%s needs degrees, which `%s` changes", metric,
                    preparation->transforms->step->name);
    const Feature *features = preparation->features;
    if (preparation->feature_count != 2 || features[0].coding != CODING_NUMBER ||
        features[1].coding != CODING_NUMBER) {
        error_set(error, "%s needs just two features, latitude and then longitude", metric);
        error_hint(error, "`features` chooses them");
        return false;
    }
    const char *first = column_name_at(preparation, 0), *second = column_name_at(preparation, 1);
    if (name_is_latitude(second) && !name_is_latitude(first))
        return FAIL(error, "%s needs the latitude first, so `features` must name %s before %s",
                    metric, second, first);
    for (size_t row = 0; row < matrix->rows; row++) {
        const double *place = matrix_row(matrix, row);
        if (fabs(place[0]) > MOST_LATITUDE)
            return FAIL(error, "%s needs a latitude from -90 to 90 degrees, and %s has %s", metric,
                        first, number_brief(place[0]).text);
        if (fabs(place[1]) > MOST_LONGITUDE)
            return FAIL(error, "%s needs a longitude from -360 to 360 degrees, and %s has %s",
                        metric, second, number_brief(place[1]).text);
    }
    return true;
}

bool domain_check(const Preparation *preparation, const Matrix *matrix, Error *error)
{
    if (preparation->metric->data == DATA_NONNEGATIVE)
        return check_signs(preparation, matrix, error);
    if (preparation->metric->data == DATA_COORDINATES)
        return check_coordinates(preparation, matrix, error);
    return true;
}
