import {
	EVENT_ID,
	getScalarValue,
	SCALAR_STYLE,
	type Event,
	type MappingEvent,
	type ScalarEvent,
	type SequenceEvent,
} from 'js-yaml';
import {limits} from '../base/limits.js';
import {watchMemory} from '../base/memory.js';
import type {SourceFile} from '../base/position.js';
import {TreeNode} from './node.js';
import {quoteHint, YamlSyntax} from './parse-events.js';

export type YamlScalar = {
	readonly text: string;
	readonly isPlain: boolean;
	readonly tag?: string;
	/** A key, or anything under `!unsafe`: never a template. */
	readonly isInert: boolean;
};

/** Makes the values of a tree. A list must be an array, and a mapping a `Map`. */
export type YamlSchema<Value> = {
	readonly scalar: (scalar: YamlScalar, node: TreeNode<Value>) => Value;
	readonly list: (items: Value[]) => Value;
	/** `parts` are keys and values in turn. */
	readonly mapping: (parts: ReadonlyArray<TreeNode<Value>>) => Value;
	/** An entry of `!!omap` or `!!pairs`. */
	readonly pair: (key: Value, value: Value) => Value;
};

/**
 * `size` counts the nodes that it stands for once aliases are written out, `height` their depth.
 */
type Anchor<Value> = {
	readonly node: TreeNode<Value>;
	readonly size: number;
	readonly height: number;
};

const standardTags = 'str int float bool null binary timestamp map seq set omap pairs merge';
const knownTags = new Set([
	...'! !unsafe !vault !vault-encrypted !!python/unicode !!python/dict'.split(' '),
	...standardTags.split(' ').map(name => `!!${name}`),
]);

class TreeBuilder<Value> {
	private readonly anchors = new Map<string, Anchor<Value>>();
	/** In reverse, so that each can be popped and its memory freed. */
	private readonly events: Event[];
	private written = 0;
	private aliased = 0;
	private deepest = 0;
	private offset = 0;

	constructor(
		private readonly syntax: YamlSyntax,
		private readonly schema: YamlSchema<Value>,
	) {
		this.events = syntax.parse().reverse();
	}

	buildDocument(): TreeNode<Value> {
		const root = this.events.pop() ? this.build(false, 0) : this.emptyDocument();
		if (this.events.length > 1) {
			const marker = this.syntax.text.indexOf('\n---', root.end - 1) + 1;
			throw this.syntax.error(
				'A second YAML document starts here, and Ansible reads only files with one.',
				marker,
				'Remove this "---".',
			);
		}

		return root;
	}

	private emptyDocument(): TreeNode<Value> {
		const node = new TreeNode<Value>(this.syntax, 0, 0);
		node.value = this.schema.scalar({text: '', isPlain: true, isInert: false}, node);
		return node;
	}

	private build(isInert: boolean, depth: number): TreeNode<Value> {
		watchMemory(10);
		const event = this.events.pop() as Exclude<
			Event,
			{type: typeof EVENT_ID.DOCUMENT | typeof EVENT_ID.POP}
		>;
		const anchor =
			event.anchorStart < 0
				? undefined
				: this.syntax.text.slice(event.anchorStart, event.anchorEnd);
		if (event.type === EVENT_ID.ALIAS) {
			this.offset = event.anchorEnd;
			return this.follow(anchor!, event.anchorStart - 1, depth);
		}

		const tag =
			event.tagStart < 0 ? undefined : this.syntax.text.slice(event.tagStart, event.tagEnd);
		if (tag && !knownTags.has(tag)) {
			throw this.syntax.error(
				`${tag} is not a YAML tag that Ansible knows.`,
				event.tagStart,
				'Quote a value that starts with "!".',
			);
		}

		const {deepest} = this;
		const before = this.written++ + this.aliased;
		this.deepest = depth;
		isInert ||= tag === '!unsafe';
		const node =
			event.type === EVENT_ID.SCALAR
				? this.buildScalar(event, isInert, tag)
				: this.buildCollection(event, isInert, depth);
		this.reshape(node, tag);
		if (anchor !== undefined) {
			if (this.anchors.has(anchor)) {
				throw this.syntax.error(`The anchor &${anchor} is defined twice.`, event.anchorStart - 1);
			}

			this.anchors.set(anchor, {
				node,
				size: this.written + this.aliased - before,
				height: this.deepest - depth,
			});
		}

		this.deepest = Math.max(deepest, this.deepest);
		return node;
	}

	private follow(anchor: string, offset: number, depth: number): TreeNode<Value> {
		const target = this.anchors.get(anchor);
		if (!target) {
			throw this.syntax.error(
				`The alias *${anchor} has no complete anchor before it.`,
				offset,
				'Quote a value that starts with "*".',
			);
		}

		this.aliased += target.size;
		this.deepest = Math.max(this.deepest, depth + target.height);
		if (this.aliased > limits.aliasNodes) {
			throw this.syntax.pastLimit(
				`Aliases expand to more than ${limits.aliasNodes} values.`,
				offset,
			);
		}

		if (this.deepest > limits.nesting) {
			throw this.syntax.tooDeep(offset);
		}

		return target.node;
	}

	private buildScalar(event: ScalarEvent, isInert: boolean, tag?: string): TreeNode<Value> {
		const isPlain = event.style === SCALAR_STYLE.PLAIN;
		const node = new TreeNode<Value>(
			this.syntax,
			this.startOf(event),
			Math.max(event.valueEnd, this.offset),
		);
		this.offset = node.end;
		node.value = this.schema.scalar(
			{
				text: getScalarValue(this.syntax.text, event),
				isPlain,
				tag,
				isInert,
			},
			node,
		);
		return node;
	}

	/** An event points at a scalar's content, but the scalar starts at its quote, `|` or `>`. */
	private startOf({valueStart, style}: ScalarEvent): number {
		if (valueStart < 0 || style === SCALAR_STYLE.PLAIN) {
			return Math.max(valueStart, this.offset);
		}

		const isQuoted = style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED;
		return isQuoted
			? valueStart - 1
			: this.syntax.text.lastIndexOf(
					style === SCALAR_STYLE.LITERAL_BLOCK ? '|' : '>',
					valueStart - 1,
				);
	}

	private buildCollection(
		event: MappingEvent | SequenceEvent,
		isInert: boolean,
		depth: number,
	): TreeNode<Value> {
		const isMapping = event.type === EVENT_ID.MAPPING;
		const node = new TreeNode<Value>(this.syntax, event.start, event.start);
		const parts: Array<TreeNode<Value>> = [];
		this.offset = event.start;
		while (this.events.at(-1)!.type !== EVENT_ID.POP) {
			parts.push(this.build(isInert || (isMapping && parts.length % 2 === 0), depth + 1));
		}

		this.events.pop();
		node.end = this.offset;
		node.parts = isMapping ? this.withMerges(parts) : parts;
		node.value = isMapping
			? this.schema.mapping(node.parts)
			: this.schema.list(parts.map(part => part.value));
		return node;
	}

	/**
	 * `!!omap` and `!!pairs` make a list of (key, value) out of a list of mappings. `!!set` keeps a
	 * mapping's keys.
	 */
	private reshape(node: TreeNode<Value>, tag?: string) {
		if (tag === '!!omap' || tag === '!!pairs') {
			if (!node.items?.every(item => item.entries?.size === 1)) {
				throw this.syntax.error(
					`${tag} takes a list of mappings with one key each.`,
					node.start,
					'Write each entry as "- key: value".',
				);
			}

			const pairs = node.items.map(({parts}) =>
				this.schema.pair(parts!.at(-2)!.value, parts!.at(-1)!.value),
			);
			node.value = this.schema.list(pairs);
		} else if (tag === '!!set' && node.entries) {
			const keys = [...node.entries.values()].map(({key}) => key);
			node.parts = keys;
			node.value = this.schema.list(keys.map(key => key.value));
		}
	}

	/**
	 * What `<<` brings goes first, so that a mapping's own keys win. Of several mappings under one
	 * `<<`, the first wins.
	 */
	private withMerges(parts: Array<TreeNode<Value>>): Array<TreeNode<Value>> {
		const merged: Array<Array<TreeNode<Value>>> = [];
		const own: Array<TreeNode<Value>> = [];
		for (let index = 0; index < parts.length; index += 2) {
			const key = parts[index]!;
			const part = parts[index + 1]!;
			if (key.parts) {
				throw this.syntax.error('A mapping or a list cannot be a key.', key.start - 1, quoteHint);
			}

			if (key.value === '<<' && this.syntax.text[key.start] === '<') {
				const mappings = part.items?.toReversed() ?? [part];
				if (!mappings.every(mapping => mapping.entries)) {
					throw this.syntax.error('"<<" takes a mapping, or a list of mappings.', key.start);
				}

				merged.push(mappings.flatMap(mapping => mapping.parts!));
			} else {
				own.push(key, part);
			}
		}

		return merged.length > 0 ? [...merged.flat(), ...own] : parts;
	}
}

export const parseYamlTree = <Value>(
	file: SourceFile,
	schema: YamlSchema<Value>,
): TreeNode<Value> => new TreeBuilder(new YamlSyntax(file), schema).buildDocument();
