import {type Datum, type Entries, isEntries, isItems} from '../datum.js';
import {splitLines} from '../python/strings.js';
import {OpenDict, Unknown} from '../values.js';
import {absent, constant, termOf} from './constants.js';
import {hasMember} from './logic.js';
import {asStored, opaqueLeaf, withTerm} from './operations.js';
import {type Leaf, type Operator, type Term, operationTerm, choice, leafTerm} from './term.js';

type Key = string | number;

/** A member of something unknown. If it turns out to be a method, it is called on `owner`. */
export class UnknownMember extends Unknown {
	constructor(
		readonly owner: Unknown,
		readonly key: Key,
		term: Term,
	) {
		const step = typeof key === 'string' ? `.${key}` : `[${key}]`;
		super(owner.cause, owner.subject + (owner instanceof Computed ? '' : step), term);
	}
}

/** What a method made out of `subject`. Its members are named after that, and have no path. */
export class Computed extends Unknown {
	constructor({cause, subject, term}: Unknown) {
		super(cause, subject, term);
	}
}

const lines: Operator = {
	name: 'lines',
	apply: text => (typeof text === 'string' ? splitLines(text) : absent),
};

function leafUnder(owner: Leaf, key: Key): Leaf {
	const {source} = owner;
	const isTop = owner.path?.length === 0;
	const path = owner.path && [...owner.path, key];
	const shape = path && source?.shapeOf(path.join('.'));
	const sharedId = isTop ? source?.sharedIdOf?.(String(key)) : undefined;
	return leafTerm({
		id: sharedId ?? `${owner.id}.${JSON.stringify(key)}`,
		owner: owner.owner,
		name: owner.name ?? (isTop ? String(key) : undefined),
		isFromFailure: owner.isFromFailure,
		mayBeAbsent: isTop && !shape?.isAlwaysThere,
		source,
		path,
		...shape,
	});
}

function knownMember(owner: Datum, key: Key): Datum | undefined {
	if (isEntries(owner)) {
		return owner.get(key);
	}

	const isSequence = isItems(owner) || typeof owner === 'string';
	return isSequence && typeof key === 'number' ? owner.at(key) : undefined;
}

/** Whether a member is there is a fact about its owner, and its value is a leaf of its own. */
function memberTerm(owner: Term, key: Key): Term {
	if (owner.kind === 'constant') {
		const member = knownMember(owner.value, key);
		return termOf(member === undefined ? absent : member);
	}

	if (owner.kind === 'choice') {
		const {test, whenTrue = test, whenFalse = test} = owner;
		return choice(test, memberTerm(whenTrue, key), memberTerm(whenFalse, key));
	}

	const isSource = owner.kind === 'leaf' && owner.path?.length === 0;
	const isLines = isSource && (key === 'stdout_lines' || key === 'stderr_lines');
	const output = isLines ? leafUnder(owner, key.replace('_lines', '')) : undefined;
	if (output?.isText) {
		return operationTerm(lines, [output]);
	}

	const member = leafUnder(owner.kind === 'leaf' ? owner : opaqueLeaf('value', [owner]), key);
	return isSource || member.isAlwaysThere
		? member
		: choice(operationTerm(hasMember, [owner, constant(key)]), member, constant(absent));
}

export function unknownMember(owner: Unknown, key: Datum): Unknown {
	if (typeof key !== 'string' && typeof key !== 'number') {
		return withTerm(owner, opaqueLeaf('member', [owner.term, termOf(key)], {mayBeAbsent: true}));
	}

	const member = withTerm(owner, memberTerm(owner.term, key));
	return new UnknownMember(owner, key, member.term);
}

/** An item of an unknown list, as a loop over it gives it. */
export const itemOf = (list: Unknown, index: number): Unknown =>
	asStored(new Unknown(list.cause, `an item of ${list.subject}`, unknownMember(list, index).term));

/** A known value's member, whose key is unknown. */
export const memberAtUnknownKey = (owner: Datum, key: Unknown): Unknown =>
	withTerm(key, opaqueLeaf('member', [termOf(owner), key.term], {mayBeAbsent: true}));

/** What a dict gives for a key that it does not hold, if that is anything but undefined. */
export function openMember(dict: Entries, key: Datum): Unknown | undefined {
	return dict instanceof OpenDict && typeof key === 'string' && !dict.absent?.has(key)
		? unknownMember(dict.rest, key)
		: undefined;
}
