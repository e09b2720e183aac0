import type {Host} from '../../project/project.js';
import type {Narrowed} from '../../template/symbolic/narrowed.js';
import {controller, type Leaf} from '../../template/symbolic/term.js';
import type {LiveLevel, Viewpoint} from '../variables/precedence.js';

// What guesses say of each unknown is kept in the world, and read like a variable. So the memo
// shares a result only between hosts that have guessed alike, and a fork takes the guesses along.

/** No real variable starts with either. */
const guessPrefix = '?guess ';
const hostPrefix = '?is ';

/** The place in a column for what belongs to no host. */
export const noHost = {id: 0};

/** The pseudo-variable that holds what has been guessed of a leaf. */
export const guessVariable = ({identity}: Leaf): string => guessPrefix + identity;

/** A pseudo-variable that is true on one host. Unlike its name, it is the same on all others. */
export const isHostVariable = (name: string): string => hostPrefix + name;

export const isAboutGuesses = (name: string): boolean =>
	name.startsWith(guessPrefix) || name.startsWith(hostPrefix);

function cellOf(
	owner: string | undefined,
	id: string,
	{world, host}: Viewpoint,
): [column: string, Pick<Host, 'id'>] {
	const holder = owner && owner !== controller ? world.inventory.host(owner) : host;
	return owner === controller || !holder ? [controller + id, noHost] : [id, holder];
}

export const guessLevel: LiveLevel = {
	readerOf(name) {
		if (name.startsWith(hostPrefix)) {
			const wanted = name.slice(hostPrefix.length);
			return ({host}) => host?.name === wanted;
		}

		if (!name.startsWith(guessPrefix)) {
			return undefined;
		}

		const end = name.indexOf('\0');
		const [owner, id] = [name.slice(guessPrefix.length, end), name.slice(end + 1)];
		return viewpoint => viewpoint.world.guesses.get(...cellOf(owner, id, viewpoint));
	},
	names: () => [],
};

/** Makes guesses binding for the rest of the run. */
export function keepGuesses(guesses: Iterable<Narrowed>, viewpoint: Viewpoint): void {
	for (const narrowed of guesses) {
		const {owner, id} = narrowed.leaf;
		viewpoint.world.guesses.set(...cellOf(owner, id, viewpoint), narrowed);
	}
}
