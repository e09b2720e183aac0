import {Box} from 'ink';
import {printable} from '../base/printable.js';
import {clamp} from '../session/binding.js';
import {itemsOnShow, type Menu, type Prompt} from '../session/overlay.js';
import {Panel} from './panel.js';
import {
	rowsOf, type Scene, type Sheet, type Size,
} from './sheet.js';
import {
	bold, clip, muted, restyle, span, spread, widthOf, type Line,
} from './text/line.js';
import {limitLines, wrap} from './text/wrap.js';

/** Typed text with its caret. A long one shows its end. */
function field(text: string, width: number, placeholder = ''): Line {
	const characters = [...printable(text)];
	while (widthOf([span(characters.join(''))]) > width - 3) {
		characters.shift();
	}

	return [bold('> ', 'accent'), bold(characters.join('')), {text: ' ', fill: 'accent'}, muted(text === '' ? placeholder : '')];
}

function menuSheet(menu: Menu, width: number): Sheet {
	const items = itemsOnShow(menu);
	const draw = (index: number): Line => {
		const {label, detail = ''} = items[index]!;
		const isCurrent = index === menu.cursor;
		const number = menu.isSearchable ? [] : [span(index < 9 ? `${index + 1} ` : '  ', 'faint')];
		const left = [bold(isCurrent ? '► ' : '  ', 'accent'), ...number, {text: label, isBold: isCurrent}];
		// A place is told by its end.
		const room = Math.max(Math.floor(width * 0.35), width - widthOf(left) - 2);
		const line = spread(left, /:\d+$/.test(detail) && detail.length > room ? [muted(`…${detail.slice(1 - room)}`)] : clip([muted(detail)], room), width);
		return isCurrent ? restyle(line, {fill: 'surface'}) : line;
	};

	return {
		title: menu.title,
		head: [...menu.help ? limitLines(wrap([muted(menu.help)], width), width, 3) : [], ...menu.isSearchable ? [field(menu.text, width, ' type to filter')] : []],
		focus: menu.cursor,
		...items.length === 0 ? rowsOf([[muted('  Nothing matches.')]]) : {length: items.length, rows: (top, count) => Array.from({length: count}, (_, row) => draw(top + row))},
	};
}

export function dialogSheet({session: {message}}: Scene, dialog: Menu | Prompt, width: number): Sheet {
	if (dialog.kind === 'menu') {
		return menuSheet(dialog, width);
	}

	return {title: dialog.title, ...rowsOf([field(dialog.text, width), [], ...wrap([message?.isError ? span(message.text, 'failed') : muted(dialog.help)], width)])};
}

/** A menu or a prompt, in the middle of `size` and over what is there. */
export function Dialog({scene, dialog, ...size}: Size & {readonly scene: Scene; readonly dialog: Menu | Prompt}) {
	const items = dialog.kind === 'menu' ? dialog.items : [];
	const wanted = items.slice(0, 300).reduce((most, {label, detail = ''}) => Math.max(most, label.length + detail.length + 12), dialog.title.length + 8);
	const width = clamp(wanted, Math.min(60, size.width), Math.min(130, size.width - 4));
	const sheet = dialogSheet(scene, dialog, width - 4);
	// A menu keeps its height while it is filtered.
	const height = Math.min(size.height, 34, (sheet.head?.length ?? 0) + Math.max(items.length, sheet.length) + 2);
	return (
		<Box position='absolute' marginLeft={Math.floor((size.width - width) / 2)} marginTop={Math.floor((size.height - height) / 2)}>
			<Panel sheet={sheet} width={width} height={height} tone='accent'/>
		</Box>
	);
}
