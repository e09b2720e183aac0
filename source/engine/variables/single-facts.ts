import {OpenDict, type Value} from '../../template/values.js';

// The gathered facts hold the time, so they are new in every run that is a second slower. A task
// that reads only `ansible_facts.os_family` reads a pseudo-variable, and the memo still knows it.

/** No real variable has a space in its name. */
const prefix = 'ansible_facts ';

/** The facts that playbooks branch on. None of them is a secret. */
const branchingFact =
	/^(?:distribution\w*|os_family|architecture|system|\w+_mgr|services|packages)$/;

export const singleFactVariable = (fact: string): string | undefined =>
	branchingFact.test(fact) ? prefix + fact : undefined;

export const isSingleFact = (name: string): boolean => name.startsWith(prefix);

/** The value of such a pseudo-variable, if the facts were gathered and hold it. */
export const singleFactIn = (facts: Value | undefined, name: string): Value | undefined =>
	facts instanceof OpenDict ? facts.get(name.slice(prefix.length)) : undefined;
