/** The implementations of the lanes contract: the vector kernels and GMP. */
package org.twinexp.backend;
