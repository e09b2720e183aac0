import {path} from '../base/platform.js';
import {parseValue} from '../setup/answer-flags.js';
import {InputError} from '../base/input-error.js';
import type {Position, SourceFile} from '../base/position.js';
import type {Json} from '../engine/index.js';
import {parseYamlValues, type ScalarReader, type YamlNode} from '../template/yaml-values.js';
import type {Placed} from './scenario.js';

export type Path = readonly PropertyKey[];

export const nameOf = (file: string): string =>
	path.basename(file).replace(/\.(?:ya?ml|json)$/, '');

/** Unquoted values read as they do in a flag, so 2.20 and 22:30 stay text. */
const readScalar: ScalarReader = ({text, isPlain, isInert, tag}, node) => {
	if (tag?.startsWith('!vault')) {
		throw new InputError('A scenario or a project file holds no vaulted values.', {
			at: node.at,
			hint: 'Keep it in a file of variables, and name that under extra_vars as "@FILE".',
		});
	}

	if (!isPlain || isInert) {
		return text;
	}

	return text === '' || text === '~'
		? null
		: (parseValue(text) as null | boolean | number | string);
};

/** YAML lets the last of two equal keys win, which would drop the first without a word. */
function refuseRepeats(root: YamlNode): void {
	const key = root.repeatedKey();
	if (key) {
		throw new InputError(`"${key.value as string}" is given twice.`, {
			at: key.at,
			hint: 'Merge the two. If this starts a new item of a list, put "- " before it.',
		});
	}
}

function toData(node: YamlNode): Json {
	if (!node.entries) {
		return node.items?.map(item => toData(item)) ?? (node.value as Json);
	}

	return Object.fromEntries(
		[...node.entries].map(([key, entry]) => [key as string, toData(entry.node)]),
	);
}

/** A scenario file as plain data, and the place of each part. */
export class Document {
	readonly root: YamlNode;
	readonly data: Json;

	constructor(readonly file: SourceFile) {
		this.root = parseYamlValues(file, readScalar);
		refuseRepeats(this.root);
		this.data = toData(this.root);
	}

	nodeAt(route: Path): YamlNode | undefined {
		let node: YamlNode | undefined = this.root;
		for (const key of route) {
			node = typeof key === 'number' ? node?.items?.[key] : node?.get(key as string);
		}

		return node;
	}

	/** Where a value is, or else the nearest thing that holds it. */
	placeOf(route: Path): Position {
		return this.nodeAt(route)?.at ?? this.placeOf(route.slice(0, -1));
	}

	placeOfKey(route: Path): Position {
		return (
			this.nodeAt(route.slice(0, -1))?.entries?.get(route.at(-1) as string)?.key.at ??
			this.placeOf(route)
		);
	}

	placed<Value>(route: Path, value: Value | undefined): Placed<Value> | undefined {
		return value === undefined ? undefined : {value, at: this.placeOf(route)};
	}
}

/**
 * Does some work, and places any InputError that has no position at `at`. A message about a flag is
 * reworded to be about the key of that name.
 */
export function placingErrorsAt<Result>(at: Position, work: () => Result): Result {
	try {
		return work();
	} catch (error) {
		throw error instanceof InputError && !error.at
			? new InputError(error.message.replace(/^--([\w-]+)/, '"$1"'), {at, hint: error.hint})
			: error;
	}
}
