package org.twinexp.engine.tables;

/**
 * The powers of one base that one request asks for.
 *
 * @param length that of the longest exponent
 * @param directSeconds what they take without a table
 * @param mayBuild whether the request may build a table of its own for them
 */
public record Need(TableKey key, int count, int length, double directSeconds, boolean mayBuild) {}
