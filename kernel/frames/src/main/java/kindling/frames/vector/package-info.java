/**
 * Columns of exact Spark values in plain arrays: the form that data has between Spark and Tablesaw.
 * Grouping, sorting and checked conversion are written once, here. This package is internal.
 */
@NullMarked
package kindling.frames.vector;

import org.jspecify.annotations.NullMarked;
