import {cached} from '../../base/cached.js';
import {isDict, isList} from '../convert.js';
import {PartlyUnknown} from '../datum.js';
import {OpenDict, Unknown, type Value} from '../values.js';
import {unknownIn, withTerm} from './operations.js';
import {changeOwner} from './term.js';

const copies = new WeakMap<WeakKey, Map<string, Value>>();

const unknownOwnedBy = (unknown: Unknown, host: string) =>
	withTerm(unknown, changeOwner(unknown.term, undefined, host));

function copyFor(value: Value, host: string): Value {
	if (value instanceof PartlyUnknown) {
		return new PartlyUnknown(unknownOwnedBy(value, host), value.text);
	}

	if (value instanceof Unknown) {
		return unknownOwnedBy(value, host);
	}

	if (!isDict(value)) {
		return isList(value) ? value.map(item => ownedBy(item, host)) : value;
	}

	const entries = [...value].map(([key, member]) => [key, ownedBy(member, host)] as const);
	return value instanceof OpenDict
		? new OpenDict(unknownOwnedBy(value.rest, host), entries, value.absent, value.presumed)
		: new Map(entries);
}

/**
 * A host's value as other hosts see it. Alike hosts share one result, whose unknowns belong to
 * whoever holds it, so it must be told whose it is before it is passed on.
 */
export function ownedBy(value: Value, host: string): Value {
	if (typeof value !== 'object' || value === null || !unknownIn(value)) {
		return value;
	}

	const byHost = cached(copies, value, () => new Map<string, Value>());
	return cached(byHost, host, () => copyFor(value, host));
}
