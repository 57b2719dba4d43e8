"""What the lessons' figures draw: one module per lesson, one public function per figure."""
