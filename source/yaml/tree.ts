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
import {tuple} from '../template/datum.js';
import type {Value} from '../template/values.js';
import {YamlNode} from './node.js';
import {quoteHint, YamlSyntax} from './syntax.js';

export type YamlScalar = {
	readonly text: string;
	readonly isPlain: boolean;
	readonly tag?: string;
	/** A key, or anything under `!unsafe`: never a template. */
	readonly isInert: boolean;
};

export type ScalarReader = (scalar: YamlScalar, node: YamlNode) => Value;

const knownTags =
	/^(?:!|!unsafe|!vault|!vault-encrypted|!!(?:str|int|float|bool|null|binary|timestamp|map|seq|set|omap|pairs|merge|python\/(?:unicode|dict)))$/;

class TreeBuilder {
	/** With how many nodes each stands for once aliases are written out, and how deep they go. */
	private readonly anchors = new Map<string, {node: YamlNode; size: number; height: number}>();
	/** Last first, so that each is let go as it is used. */
	private readonly events: Event[];
	private written = 0;
	private aliased = 0;
	private deepest = 0;
	private offset = 0;

	constructor(
		private readonly syntax: YamlSyntax,
		private readonly readScalar: ScalarReader,
	) {
		this.events = syntax.parse().reverse();
	}

	buildDocument(): YamlNode {
		const root = this.events.pop() ? this.build(false, 0) : new YamlNode(this.syntax, 0, 0);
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

	private build(isInert: boolean, depth: number): YamlNode {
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
		if (tag && !knownTags.test(tag)) {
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

	private follow(anchor: string, offset: number, depth: number): YamlNode {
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

	private buildScalar(event: ScalarEvent, isInert: boolean, tag?: string): YamlNode {
		const isPlain = event.style === SCALAR_STYLE.PLAIN;
		const node = new YamlNode(
			this.syntax,
			this.startOf(event),
			Math.max(event.valueEnd, this.offset),
		);
		this.offset = node.end;
		node.value = this.readScalar(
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

	/** Events point at a scalar's content. It starts at its quote, or at the `|` or `>` on the line above. */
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
	): YamlNode {
		const isMapping = event.type === EVENT_ID.MAPPING;
		const node = new YamlNode(this.syntax, event.start, event.start);
		const parts: YamlNode[] = [];
		this.offset = event.start;
		while (this.events.at(-1)!.type !== EVENT_ID.POP) {
			parts.push(this.build(isInert || (isMapping && parts.length % 2 === 0), depth + 1));
		}

		this.events.pop();
		node.end = this.offset;
		node.parts = isMapping ? this.withMerges(parts) : parts;
		node.value = isMapping ? mappingOf(node.parts) : parts.map(part => part.value);
		return node;
	}

	/** `!!omap` and `!!pairs` make a list of (key, value) out of a list of mappings. `!!set` keeps a mapping's keys. */
	private reshape(node: YamlNode, tag?: string) {
		if (tag === '!!omap' || tag === '!!pairs') {
			if (!node.items?.every(item => item.entries?.size === 1)) {
				throw this.syntax.error(
					`${tag} takes a list of mappings with one key each.`,
					node.start,
					'Write each entry as "- key: value".',
				);
			}

			node.value = node.items.map(
				item => tuple(item.parts!.slice(-2).map(part => part.value)) as Value,
			);
		} else if (tag === '!!set' && node.entries) {
			const keys = [...node.entries.values()].map(({key}) => key);
			node.parts = keys;
			node.value = keys.map(key => key.value);
		}
	}

	/** What `<<` brings goes first, so that a mapping's own keys win. Of several mappings under one `<<`, the first wins. */
	private withMerges(parts: YamlNode[]): YamlNode[] {
		const merged: YamlNode[][] = [];
		const own: YamlNode[] = [];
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

/** Keys that are one and the same to Python. */
const twins = new Map<Value, Value>([
	[true, 1],
	[1, true],
	[false, 0],
	[0, false],
]);

function mappingOf(parts: readonly YamlNode[]): Value {
	const mapping = new Map<Value, Value>();
	for (let index = 0; index < parts.length; index += 2) {
		const key = parts[index]!.value;
		const twin = twins.get(key);
		mapping.set(twin !== undefined && mapping.has(twin) ? twin : key, parts[index + 1]!.value);
	}

	return mapping;
}

export const parseYamlTree = (file: SourceFile, readScalar: ScalarReader): YamlNode =>
	new TreeBuilder(new YamlSyntax(file), readScalar).buildDocument();
