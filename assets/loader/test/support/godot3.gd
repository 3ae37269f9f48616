# Loads the resources that files.json lists, and writes what Godot made of them to loaded.json.
extends SceneTree

# A texture stays in Godot's cache while this holds it.
var held = []

func numbers(value):
	match typeof(value):
		TYPE_RECT2:
			return [value.position.x, value.position.y, value.size.x, value.size.y]
		TYPE_VECTOR2:
			return [value.x, value.y]
		TYPE_DICTIONARY:
			var converted = {}
			for key in value:
				converted[key] = numbers(value[key])
			return converted
	return value

func describe(resource):
	if resource is AtlasTexture:
		var metadata = {}
		for key in resource.get_meta_list():
			metadata[key] = numbers(resource.get_meta(key))
		return {
			"image": resource.atlas.resource_path, "region": numbers(resource.region), "offset": numbers(resource.margin.position),
			"size": numbers(resource.get_size()), "metadata": metadata,
		}
	if resource is StyleBoxTexture:
		return {
			"image": resource.texture.resource_path, "region": numbers(resource.region_rect),
			"borders": [resource.margin_left, resource.margin_top, resource.margin_right, resource.margin_bottom],
		}
	if resource is SpriteFrames:
		var animations = {}
		for name in resource.get_animation_names():
			var frames = []
			for i in resource.get_frame_count(name):
				frames.append({"texture": describe(resource.get_frame(name, i)), "duration": 1})
			animations[name] = {"frames": frames, "speed": resource.get_animation_speed(name), "loop": resource.get_animation_loop(name)}
		return animations
	return null

func _init():
	var file = File.new()
	file.open("res://files.json", File.READ)
	var files = parse_json(file.get_as_text())
	# The editor would import the images. With no editor, they are decoded here and given their paths.
	for path in files.images:
		var image = Image.new()
		if image.load(ProjectSettings.globalize_path(path)) == OK:
			var texture = ImageTexture.new()
			texture.create_from_image(image)
			texture.take_over_path(path)
			held.append(texture)
	var loaded = {}
	for path in files.resources:
		loaded[path] = describe(load(path))
	file.open("res://loaded.json", File.WRITE)
	file.store_string(to_json(loaded))
	file.close()
	quit()
