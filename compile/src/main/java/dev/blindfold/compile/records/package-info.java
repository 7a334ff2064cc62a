/**
 * Imported models of records and signals. Their columns, encoders and scalers are told apart from
 * the estimator behind them, and the operators of {@code ai.onnx.ml} are put in plain forms.
 */
@NullMarked
package dev.blindfold.compile.records;

import org.jspecify.annotations.NullMarked;
