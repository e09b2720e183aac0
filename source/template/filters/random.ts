import {hexOfBytes, utf8} from '../../base/bytes.js';
import {spend} from '../budget.js';
import {type Datum, fail} from '../datum.js';
import {Random} from '../python/random.js';
import {asInteger, asString, isInteger, isTruthy, itemsOf, iterate} from '../python/types.js';
import {type Builtins, define} from '../signature.js';
import {Unknown} from '../values.js';
import {digest} from './encodings.js';

const chance = new Unknown('filter', 'a random choice');

/** Python makes a number of a string seed from its bytes and their SHA-512. */
function seeded(seed: Datum): Random {
	spend(200);
	if (isInteger(seed)) {
		return new Random(BigInt(seed < 0 ? -seed : seed));
	}

	const text = asString(seed);
	spend(text.length ** 2 / 1000);
	return new Random(BigInt(`0x${hexOfBytes(utf8.encode(text))}${digest('sha512', text)}`));
}

function random(value: Datum, start: Datum = null, step: Datum = null, seed: Datum = null): Datum {
	function pick(count: number, choose: (index: number) => Datum): Datum {
		if (count < 1) {
			fail('There is nothing to choose from at random');
		}

		return seed === null ? (count === 1 ? choose(0) : chance) : choose(seeded(seed).below(count));
	}

	if (isInteger(value)) {
		const [first, stride] = [asInteger(start ?? 0), asInteger(step ?? 1) || 1];
		return pick(Math.ceil((asInteger(value) - first) / stride), index => first + index * stride);
	}

	const items =
		isTruthy(start) || isTruthy(step)
			? fail('start and step can only be used with a number')
			: itemsOf(value);
	return pick(items.length, index => items[index]!);
}

function shuffle(value: Datum, seed: Datum = null): Datum {
	const items = [...iterate(value)];
	if (!isTruthy(seed)) {
		return items.length > 1 ? chance : items;
	}

	const generator = seeded(seed);
	for (let index = items.length - 1; index > 0; index--) {
		const other = generator.below(index + 1);
		[items[index], items[other]] = [items[other]!, items[index]!];
	}

	return items;
}

export const randomFilters: Builtins = {
	random: define('start? step? seed?', random, 'arguments'),
	shuffle: define('seed?', shuffle),
};
