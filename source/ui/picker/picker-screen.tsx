import {Text, useIsScreenReaderEnabled} from 'ink';
import type {Picker} from '../../session/lesson/picker.js';
import type {Display} from '../display.js';
import {Regions} from '../screen.js';
import {pickerRegions, spokenPicker} from './regions.js';

export function PickerScreen({
	picker,
	display,
}: {
	readonly picker: Picker;
	readonly display: Display;
}) {
	return useIsScreenReaderEnabled() ? (
		<Text>{spokenPicker(picker).join('\n')}</Text>
	) : (
		<Regions regions={pickerRegions(picker, display)} display={display} />
	);
}
