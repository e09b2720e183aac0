import type {Datum, Items, Keywords} from '../datum.js';
import {currentFrame, undefinedValue} from '../render-state.js';
import {bind, resolve} from '../lazy.js';
import {compilePattern} from '../python/regex.js';
import {asString} from '../python/types.js';
import {type Builtins, define} from '../signature.js';

function variable(name: string, fallback: Datum = null): Datum {
	const {scope} = currentFrame();
	const value = scope.get(name);
	if (value !== undefined) {
		return resolve(bind(value, scope));
	}

	return fallback ?? undefinedValue(name);
}

export const variableLookups: Builtins = {
	vars: define('**', (terms: Items, options: Keywords) =>
		terms.map(term => variable(asString(term), options.get('default'))),
	),
	varnames: define('**', (terms: Items) =>
		terms.flatMap(term => {
			const pattern = compilePattern(asString(term));
			return [...currentFrame().scope.names()].filter(name => pattern.search(name) !== undefined);
		}),
	),
	inventory_hostnames: define('**', (terms: Items) =>
		currentFrame().scope.surroundings.matchHosts(
			terms
				.flat()
				.map(term => asString(term))
				.join(','),
		),
	),
};
