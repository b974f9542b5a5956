/** What the server computes: {@link Calculator} says what, and {@link Engine} does it. */
package org.twinexp.engine;
