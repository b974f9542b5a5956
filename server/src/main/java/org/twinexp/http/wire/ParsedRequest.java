package org.twinexp.http.wire;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.twinexp.engine.Calculator;
import org.twinexp.engine.Job;

/**
 * A valid request: what to compute, and how to answer.
 *
 * @param powers the number of powers, or of terms in a product
 * @param resultBytes the heap that the results will take
 * @param plan asks the engine for the job
 * @param answer puts the job's results into the route's form
 * @param exponentPath names the exponent of an item in an error
 */
public record ParsedRequest(
    int powers,
    long resultBytes,
    Function<Calculator, Job> plan,
    Function<List<BigInteger>, Reply.Content> answer,
    IntFunction<String> exponentPath) {}
