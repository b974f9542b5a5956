import fc from 'fast-check';
import './kernel-spy.js';

fc.configureGlobal({ seed: 20_170_111 });
